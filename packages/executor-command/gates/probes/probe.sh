# Prints its input and its interpreter, a line each.
IFS= read -r -d '' input || :
printf '%s\n' "$input" "$BASH"
