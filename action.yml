name: Trilight
description: Proves that a project's MCP servers launch, list their tools and answer one real call
branding:
  icon: activity
  color: green

inputs:
  config:
    description: The file that registers the servers. Its servers are launched with the job's variables
    default: .mcp.json
  client:
    description: The client whose rules apply
    default: claude-code
  servers:
    description: Only these servers, one name a line
    default: ""
  strict:
    description: Also fail for a server that is at risk or unproven (true or false)
    default: "true"
  junit:
    description: Where to write the JUnit report
    default: trilight-junit.xml
  program:
    description: An installed trilight. Without one, the action builds its own source, and caches the program
    default: ""

runs:
  using: composite
  steps:
    - id: source
      if: inputs.program == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      run: echo "digest=$(find Cargo.* src-tauri -type f | sort | xargs cat | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
    - id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/trilight
        key: trilight-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        rustup toolchain install 1.95 --profile minimal --no-self-update
        cargo +1.95 install --locked --no-default-features --path . --root "$RUNNER_TEMP/trilight"
    # Saved now, since a job that a red light fails would save nothing at its end.
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/trilight
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      env:
        INPUT_PROGRAM: ${{ inputs.program || format('{0}/trilight/bin/trilight', runner.temp) }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_CLIENT: ${{ inputs.client }}
        INPUT_SERVERS: ${{ inputs.servers }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: bash "$GITHUB_ACTION_PATH/packaging/action/check"
