# Bash completion for shoal and shoald. Commands and options are read from their --help.
# shellcheck shell=bash disable=SC2207 # no word that is offered has a space or a wildcard

_shoal_offer() {
    COMPREPLY=($(compgen -W "$1" -- "$cur"))
}

# Only plain names are offered: any client may have chosen one, and it lands on a command line.
_shoal_offer_sessions() {
    local i server=()
    for ((i = 1; i < cword - 1; i++)); do
        [[ ${words[i]} == --server ]] && server=(--server "${words[i + 1]}")
    done
    _shoal_offer "$("$1" list "${server[@]}" --prefix "$cur" --timeout 1 --json 2>/dev/null |
        grep -o '"name": *"[[:alnum:]_./+-]*"' | cut -d '"' -f 4)"
}

# Sets `expected` to what the help calls the word at the cursor, such as FILE or SESSION.
_shoal_expect() {
    local help=$1 first=$2 i operands
    read -ra operands <<<"${help%%\[OPTION*}"
    operands=("${operands[@]:first + 1}") # past "Usage:", the program and its command
    expected=
    for ((i = first; i < cword; i++)); do
        if [[ $expected ]]; then
            expected=
        elif [[ ${words[i]} != -?* ]]; then
            [[ ${operands[0]-} == *... ]] || operands=("${operands[@]:1}")
        elif [[ $help =~ $'\n'"  ${words[i]} "([A-Z][^ ]*) ]]; then
            expected=${BASH_REMATCH[1]}
        fi
    done
    expected=${expected:-${operands[0]-}}
}

_shoal() {
    # shellcheck disable=SC2034 # _init_completion sets prev
    local cur prev words cword help expected command=()
    _init_completion -n : || return
    [[ ${1##*/} == shoal && $cword -gt 1 && ${words[1]} != -* ]] && command=("${words[1]}")
    help=$("$1" "${command[@]}" --help 2>/dev/null)
    _shoal_expect "$help" $((1 + ${#command[@]}))

    [[ $cur == -* ]] && expected=OPTION
    case $expected in
    OPTION) _shoal_offer "$(grep -oE '^  -[-a-z]+' <<<"$help")" ;;
    COMMAND) _shoal_offer "$(grep -oE '^  [a-z][-a-z_]*' <<<"$help")" ;;
    SESSION | TARGET | SOURCE...) _shoal_offer_sessions "$1" ;;
    *FILE*) _filedir ;;
    esac
}

complete -F _shoal shoal shoald
