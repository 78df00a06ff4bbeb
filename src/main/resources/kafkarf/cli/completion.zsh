#compdef kafka-rf

if (( CURRENT == 2 )); then
  local -a subcommands=(%s)
  _describe command subcommands
  return
fi
shift words
(( CURRENT-- ))
case $words[1] in
%sesac
