// Loading this starts the ES module loader, and builds the module forms of the builtins that hooks import most.
import 'node:child_process'
import 'node:fs'
import 'node:os'
import 'node:path'
import 'node:url'
