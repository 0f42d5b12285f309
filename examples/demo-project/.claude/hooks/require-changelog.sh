# Sends the model back to work until it has written a changelog.
if [ ! -s CHANGELOG.md ]; then
  echo 'Describe your change in CHANGELOG.md before you finish.' >&2
  exit 2
fi
