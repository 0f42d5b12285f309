/** `text` as one word of POSIX shell code. */
export const quoteWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

/** PowerShell also takes curly quotes for quotes. */
export const quoteForPowerShell = (text: string): string => `'${text.replace(/['‘’‚‛]/g, '$&$&')}'`
