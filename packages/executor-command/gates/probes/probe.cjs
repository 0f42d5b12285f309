// Prints its input, its interpreter and the files that Node read on the way to the gate, a line each.
const { readFileSync } = require('node:fs')
const path = require('node:path')

console.log(`${readFileSync(0, 'utf8')}\n${process.execPath}`)
// A preload makes Node read, and remember, the package that the working folder is in.
for (let folder = process.cwd(), below; folder !== below; below = folder, folder = path.dirname(folder)) {
  console.log(path.join(folder, 'package.json'))
}
