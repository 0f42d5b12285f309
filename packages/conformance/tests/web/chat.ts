import { join } from 'node:path'
import type { Locator, Page } from 'playwright-core'
import { vi } from 'vitest'

export const PATIENCE = { timeout: 30_000 }

/** What a person sees and does in DSH's web app. All that depends on its markup is here. */
export class Chat {
  readonly page: Page
  /** The rows of commands, which notices use too. */
  readonly rows: Locator
  readonly question: Locator
  readonly approval: Locator
  readonly stopButton: Locator
  readonly composer: Locator

  constructor(page: Page) {
    this.page = page
    this.rows = page.locator('[data-variant=others]:not([data-tool])')
    this.question = page.getByRole('region').filter({ has: page.getByRole('radiogroup') })
    this.approval = page.locator('[data-approval-key]')
    this.stopButton = this.#button('Stop generating')
    this.composer = page.locator('textarea:visible')
  }

  async addWorkspace(path: string, name: string): Promise<void> {
    await this.#button('Add workspace').click()
    await this.#button('Edit path').click()
    await this.page.getByRole('textbox', { name: 'Edit path' }).fill(path)
    await this.page.keyboard.press('Enter')
    await this.#button('Open').click()
    await this.#button('Choose workspace').getByText(name, { exact: true }).waitFor()
    await this.page.getByPlaceholder('Describe what you want to build').waitFor()
  }

  async choosePreset(name: string): Promise<void> {
    await this.#button('Standard mode').click()
    await this.page.getByRole('menuitem', { name }).click()
    await this.#button(name).waitFor()
  }

  /** The composer keeps what was sent until DSH has answered, which may be after a row shows. */
  async composerIsClear(): Promise<void> {
    await vi.waitUntil(async () => (await this.composer.inputValue()) === '', PATIENCE)
  }

  async send(text: string): Promise<void> {
    await this.composerIsClear()
    await this.composer.fill(text)
    await this.composer.press('Enter')
  }

  async idle(): Promise<void> {
    await this.composer.waitFor()
    await this.stopButton.waitFor({ state: 'hidden' })
  }

  async answer(option: string): Promise<void> {
    await this.question.getByRole('radio', { name: option }).first().click()
    await this.#button('Submit').click()
  }

  async dismissQuestion(): Promise<void> {
    await this.#button('Dismiss all questions').click()
  }

  async approve(choice: 'Allow once' | 'Reject'): Promise<void> {
    await this.approval.getByRole('button', { name: choice }).click()
  }

  /** Waits for a row that holds `text`. */
  async row(text: string): Promise<Locator> {
    const row = this.rows.filter({ hasText: text }).last()
    await row.waitFor()
    return row
  }

  /** The first line of the row that holds `text`, which is what shows while it is closed. */
  async headline(text: string): Promise<string | undefined> {
    const summary = await (await this.row(text)).locator('[class*=summary]').textContent()
    return summary?.split('\n')[0]?.trim()
  }

  /** Opens the row that holds `text`, and reads it. */
  async details(text: string): Promise<string> {
    const row = await this.row(text)
    await row.getByRole('button').click()
    return row.locator('pre').innerText()
  }

  /** Saves `name.png` in the folder that `SCREENSHOTS` names, if it is set. */
  async screenshot(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS
    if (!folder) return
    await this.page.mouse.move(0, 0)
    await this.page.screenshot({ path: join(folder, `${name}.png`), animations: 'disabled' })
  }

  #button(name: string): Locator {
    return this.page.getByRole('button', { name, exact: true })
  }
}
