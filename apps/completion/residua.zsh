#compdef residua
local -a offered
offered=(${(f)"$(${~words[1]} --complete "${(@)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
if (($#offered)); then compadd -a offered; else _files; fi
