# Read through BASH_ENV. Holds bash before it opens the hook's script, until one line comes on stdin.
# The `bash -c` that starts the script passes through. The last word of the last command gives $_ its value back.
hookbridge_last=$_
case $- in
  *c*) unset hookbridge_last "$hookbridge_last" ;;
  *)
    read -r BASH_ENV || exit 0
    SECONDS=0
    unset BASH_ENV hookbridge_last "$hookbridge_last"
    ;;
esac
