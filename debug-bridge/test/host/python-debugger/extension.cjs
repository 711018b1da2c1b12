const vscode = require("vscode");

const PYTHON_ARGUMENTS = {
  debugpy: ["-m", "debugpy.adapter"],
  dying: ["-c", "raise SystemExit(3)"],
  mute: ["-c", "import sys; sys.stdin.read()"],
};

exports.activate = (context) => {
  for (const [type, args] of Object.entries(PYTHON_ARGUMENTS)) {
    context.subscriptions.push(
      vscode.debug.registerDebugAdapterDescriptorFactory(type, {
        createDebugAdapterDescriptor: () =>
          new vscode.DebugAdapterExecutable(process.env.DEBUGPY_PYTHON, args),
      }),
    );
  }
};
