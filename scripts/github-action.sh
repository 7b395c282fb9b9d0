#!/usr/bin/env bash
# The step of action.yml that checks a dataset. Its inputs are the INPUT_ variables.
set -euo pipefail

# GitHub drops a summary of over 1 MiB. Indenting makes this many bytes at most five times as long.
readonly SUMMARY_BYTES=200000

# Without `command`, the input `groundseal: groundseal` would name this very function.
groundseal() {
  command "${INPUT_GROUNDSEAL:-$GITHUB_ACTION_PATH/dist/cli.js}" -C "$INPUT_WORKSPACE" "$@"
}
usage() { echo "$1" && return 2; }
absolute() { if [[ $1 == /* ]]; then echo "$1"; else echo "$PWD/$1"; fi; }

check() {
  # GitHub gives a variable that is not set as empty text, and enforces no `required`.
  [[ $INPUT_DATASET ]] || usage "Give the input 'dataset'." || return
  [[ $INPUT_EXPECT || $INPUT_SIGNERS ]] ||
    usage "Give 'expect' or 'signers'. Without one, a change could bring its own pin." || return
  local flags=() floors=() floor
  [[ $INPUT_EXPECT ]] && flags+=("--expect=$INPUT_EXPECT")
  [[ $INPUT_SIGNERS ]] && flags+=("--signers=$(absolute "$INPUT_SIGNERS")")

  case $INPUT_COMMAND in
  verify)
    [[ -z $INPUT_VARIANT$INPUT_BASELINE$INPUT_MARGIN$INPUT_FLOORS$INPUT_RUNS ]] ||
      usage "Some inputs are only for a gate. Add 'command: gate', or leave them out." || return
    groundseal verify "${flags[@]}" -- "$INPUT_DATASET"
    ;;
  gate)
    [[ $INPUT_VARIANT ]] || usage "A gate needs the input 'variant'." || return
    if [[ $INPUT_RUNS ]]; then
      groundseal verify --offline "${flags[@]}" -- "$INPUT_DATASET" >/dev/null || return
      groundseal import runs "--dataset=${INPUT_DATASET%@v*}" -- "$(absolute "$INPUT_RUNS")" ||
        return
    fi
    [[ $INPUT_BASELINE ]] && flags+=("--baseline=$INPUT_BASELINE")
    [[ $INPUT_MARGIN ]] && flags+=("--margin=$INPUT_MARGIN")
    read -ra floors <<<"${INPUT_FLOORS//$'\n'/ }"
    for floor in ${floors[@]+"${floors[@]}"}; do flags+=("--floor=$floor"); done
    groundseal gate "${flags[@]}" -- "$INPUT_DATASET" "$INPUT_VARIANT"
    ;;
  *) usage "The input 'command' must be verify or gate." ;;
  esac
}

status=0
output=$(check 2>&1) || status=$?
case $status in
0) outcome=passed ;;
3) outcome=refused ;;
*) outcome=failed ;;
esac

# Names of files and cases are the dataset's own text. In the log the runner must not obey them,
# and in the summary they are a block of code.
resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
printf '::stop-commands::%s\n%s\n::%s::\n' "$resume" "$output" "$resume"
{
  printf '### groundseal: %s\n\n' "$outcome"
  head -c "$SUMMARY_BYTES" <<<"$output" | tr -d '\r' | sed 's/^/    /'
  echo
} >>"$GITHUB_STEP_SUMMARY"
echo "status=$status" >>"$GITHUB_OUTPUT"
exit "$status"
