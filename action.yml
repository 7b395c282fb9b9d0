name: groundseal
description: Verify a pinned dataset, or gate a variant on it, and write the job's summary.

inputs:
  dataset:
    description: The dataset's name, or NAME@vN for a pinned version.
    required: true
  expect:
    description: The pin's hash, from outside the dataset's repository. This or `signers` is needed.
  signers:
    description: An allowed-signers file from outside the dataset's repository.
  workspace:
    description: The folder of the dataset's checkout.
    default: .
  command:
    description: "`verify` or `gate`."
    default: verify
  variant:
    description: For `gate`, the variant to decide on.
  baseline:
    description: For `gate`, the variant that it must be no worse than.
  margin:
    description: For `gate`, the fall in pass rate to tolerate, such as 0.02.
  floors:
    description: For `gate`, the lowest pass^k to accept, as K=RATE with spaces between them.
  runs:
    description: For `gate`, a file from `export runs` to import first.
  groundseal:
    description: The path of an installed command. By default, the action builds its own.

outputs:
  status:
    description: The command's exit status, which is 1 for a failed gate and 3 for a refusal.
    value: ${{ steps.check.outputs.status }}

runs:
  using: composite
  steps:
    - name: Build groundseal
      if: inputs.groundseal == ''
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --no-audit --no-fund
    - name: Check the dataset
      id: check
      shell: bash
      # Inputs reach the shell only as variables, so none can be run as a command.
      env:
        INPUT_DATASET: ${{ inputs.dataset }}
        INPUT_EXPECT: ${{ inputs.expect }}
        INPUT_SIGNERS: ${{ inputs.signers }}
        INPUT_WORKSPACE: ${{ inputs.workspace }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_VARIANT: ${{ inputs.variant }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_MARGIN: ${{ inputs.margin }}
        INPUT_FLOORS: ${{ inputs.floors }}
        INPUT_RUNS: ${{ inputs.runs }}
        INPUT_GROUNDSEAL: ${{ inputs.groundseal }}
      run: bash "$GITHUB_ACTION_PATH/scripts/github-action.sh"
