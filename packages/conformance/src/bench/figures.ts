export const median = (values: readonly number[]): number =>
  values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN

const rounded = (value: number): string => value.toFixed(Math.abs(value) < 100 ? 1 : 0)

/** The median time of `work`, in ms. */
export async function timed(times: number, work: () => unknown, beforeEach?: () => unknown): Promise<number> {
  const samples: number[] = []
  for (let index = 0; index < times; index++) {
    beforeEach?.()
    const startedAt = performance.now()
    await work()
    samples.push(performance.now() - startedAt)
  }
  return median(samples)
}

/** Prints the head of a Markdown table, and gives the function that prints a row. */
export function table(title: string, columns: readonly string[]): (...cells: (string | number)[]) => void {
  const row = (...cells: (string | number)[]) =>
    console.log(`| ${cells.map((cell) => (typeof cell === 'number' ? rounded(cell) : cell)).join(' | ')} |`)
  console.log(`\n${title}\n`)
  row(...columns)
  row(...columns.map(() => '---'))
  return row
}

export const commandGroup = (commands: readonly string[], matcher?: string) => ({
  matcher,
  hooks: commands.map((command) => ({ type: 'command', command })),
})
