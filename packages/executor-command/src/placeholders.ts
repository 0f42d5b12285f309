/** Whether this is one of the variables that name a hook's folders. */
export const isFolderVariable = (name: string): boolean =>
  /^(CLAUDE_PROJECT_DIR|CLAUDE_ENV_FILE|(CLAUDE_)?PLUGIN_(ROOT|DATA))$/.test(name)
