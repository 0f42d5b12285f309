import { stripVTControlCharacters } from 'node:util'

/** The rows as lines whose columns line up on a terminal. The last column is not padded; those in `right` are numbers. */
export async function table(rows: readonly (readonly string[])[], right: readonly number[] = []): Promise<string[]> {
  const padded = rows.map((row) => row.slice(0, -1).map(stripVTControlCharacters))
  // The library takes longer to load than most commands take to run.
  const isNarrow = padded.flat().every((cell) => /^[ -~…█░]*$/.test(cell))
  const widthOf = isNarrow ? (cell: string) => cell.length : (await import('string-width')).default
  const cellWidths = padded.map((row) => row.map((cell) => widthOf(cell)))
  const widths = cellWidths.reduce((most, row) => row.map((width, column) => Math.max(width, most[column] ?? 0)), [])
  return rows.map((row, index) =>
    row
      .map((cell, column) => {
        const gap = ' '.repeat((widths[column] ?? 0) - (cellWidths[index]?.[column] ?? 0))
        return right.includes(column) ? gap + cell : cell + gap
      })
      .join('  ')
      .trimEnd(),
  )
}
