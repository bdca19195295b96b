function __residua_offers
    set -l typed (commandline --current-process --cut-at-cursor --tokenize)
    set -l begun (commandline --current-token --cut-at-cursor)
    $typed[1] --complete $typed[2..] "$begun" 2>/dev/null
end
complete --command residua --condition 'count (__residua_offers) >/dev/null' --no-files --arguments '(__residua_offers)'
