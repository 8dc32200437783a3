"""Shell completion scripts, made from the parser so that they follow its options."""

from argparse import Action, ArgumentParser
from shlex import quote


def _bash(options: list[Action]) -> list[str]:
    flags = " ".join(flag for option in options for flag in option.option_strings)
    cases = [
        f"    {'|'.join(option.option_strings)}) words={quote(' '.join(option.choices))} ;;"
        for option in options
        if option.choices
    ]
    return [
        "_cueslice() {",
        "  local words=",
        '  case "$3" in',
        *cases,
        f"    *) [[ $2 == -* ]] && words={quote(flags)} ;;",
        "  esac",
        '  COMPREPLY=($(compgen -W "$words" -- "$2"))',
        "}",
        "complete -o default -F _cueslice cueslice",
    ]


def _zsh(options: list[Action]) -> list[str]:
    specs = []
    for option in options:
        values = f"({' '.join(option.choices)})" if option.choices else " "
        if option.metavar == "OUT":
            values = "_files"
        argument = "" if option.nargs == 0 else f":{option.dest}:{values}"
        specs += [quote(f"{flag}[{option.help}]{argument}") for flag in option.option_strings]
    return [
        "_cueslice() {",
        f"  _arguments {' '.join(specs)} '*:file:_files'",
        "}",
        "compdef _cueslice cueslice",
    ]


def _fish(options: list[Action]) -> list[str]:
    lines = []
    for option in options:
        words = ["complete -c cueslice"]
        for flag in option.option_strings:
            words.append(f"-l {flag[2:]}" if flag.startswith("--") else f"-s {flag[1:]}")
        if option.choices:
            words.append(f"-x -a {quote(' '.join(option.choices))}")
        elif option.nargs != 0:
            words.append("-r" if option.metavar == "OUT" else "-x")
        lines.append(" ".join([*words, "-d", quote(option.help or "")]))
    return lines


_SCRIPTS = {"bash": _bash, "zsh": _zsh, "fish": _fish}
SHELLS = list(_SCRIPTS)


def completion_script(parser: ArgumentParser, shell: str) -> list[str]:
    return _SCRIPTS[shell]([action for action in parser._actions if action.option_strings])
