// The parts of proto/ that the page uses, as the bridge writes them: scalars and lists are always
// there, messages only when set, and 64-bit numbers are strings.

declare namespace api {
  interface Style {
    tone: string;
    fgHex: string;
    bgHex: string;
    bold: boolean;
    dim: boolean;
    italic: boolean;
    underline: boolean;
  }
  interface Line {
    spans: { text: string; style?: Style }[];
  }
  interface Rendering {
    lines: Line[];
    expanded: Line[];
  }
  interface Widgets {
    text: { text: string; style?: Style };
    stack: { direction: string; children: Widget[]; gap: number };
    keyValue: { entries: { key: string; value: string; valueStyle?: Style }[] };
    list: { items: string[]; ordered: boolean; style?: Style };
    table: { headers: string[]; rows: { cells: string[] }[] };
    progress: { label: string; fraction: number | string; style?: Style };
    divider: { label: string };
    status: { state: string; label: string; detail: string };
  }
  type Widget = Partial<Widgets>;
  interface View {
    id: string;
    title: string;
    widgets: Widget[];
    style?: Style;
  }
  interface Panel {
    plugin: string;
    view: View;
    closed: boolean;
  }
  interface PluginSurface {
    plugin: string;
    surface: { key: string; placement: string; title: string; lines: Line[] };
    removed: boolean;
  }
  interface Keyboard {
    intercept: boolean;
    focused: boolean;
  }
  interface UiInput {
    key?: string;
    character?: string;
    paste?: string;
    promptText?: string;
    columns?: number;
    rows?: number;
  }
  interface Dialog {
    id: string;
    plugin: string;
    question: {
      kind: string;
      title: string;
      description: string;
      placeholder: string;
      options: string[];
    };
    pendingCalls: string[];
  }
  interface Answer {
    canceled?: boolean;
    confirmed?: boolean;
    value?: string;
  }
  interface Notice {
    level: string;
    source: string;
    text: string;
    diagnostic: boolean;
  }

  interface Message {
    id: string;
    role: string;
    content: string;
    reasoning: string;
    finishReason: string;
    toolCallId: string;
    toolName: string;
    toolArguments: string;
    isError: boolean;
    block?: { plugin: string; reason: string; failure: boolean };
    durationMs: number;
    callRendering?: Rendering;
    rendering?: Rendering;
    customType: string;
    summarizes: number;
  }
  interface SessionInfo {
    id: string;
    title: string;
    cwd: string;
    provider: string;
    model: string;
    updatedAt: string;
    turns: number;
    usage?: { promptTokens: string; completionTokens: string; cost: number };
    contextTokens: number;
    contextWindow: number;
    running: boolean;
  }
  interface Delta {
    text: string;
    reasoning: string;
  }
  interface RunningTool {
    callId: string;
    name: string;
    arguments: string;
    rendering?: Rendering;
    elapsedMs: number;
  }
  interface ToolProgress {
    callId: string;
    text: string;
    append: boolean;
  }
  interface Queue {
    steering: string[];
    followUp: string[];
  }
  interface Snapshot {
    clientId: string;
    session: SessionInfo;
    messages: Message[];
    pending?: Delta;
    runningTools: RunningTool[];
    queue?: Queue;
    dialogs: Dialog[];
    panels: Panel[];
    surfaces: PluginSurface[];
    keyboard?: Keyboard;
    showReasoning: boolean;
  }
  interface Event {
    snapshot?: Snapshot;
    turnStarted?: { turn: number };
    delta?: Delta;
    message?: Message;
    toolStarted?: RunningTool;
    toolProgress?: ToolProgress;
    retry?: { attempt: number; maxAttempts: number; delaySeconds: number; reason: string };
    turnEnded?: { turn: number; error: string; cancelled: boolean };
    idle?: object;
    queue?: Queue;
    notice?: Notice;
    dialog?: Dialog;
    dialogClosed?: string;
    panel?: Panel;
    surface?: PluginSurface;
    keyboard?: Keyboard;
    session?: SessionInfo;
    pluginsChanged?: object;
    compaction?: { finished: boolean };
  }

  interface Plugin {
    name: string;
    file: string;
    state: string;
    pid: number;
    protocol: number;
    capabilities: string[];
    restarts: number;
    error: string;
    guard: boolean;
    scope: string;
    hasDocs: boolean;
  }
  interface Tool {
    id: string;
    name: string;
    plugin: string;
    description: string;
    inputSchema: string;
  }
  interface Command {
    name: string;
    description: string;
    extensionName: string;
    subcommands: Command[];
    argsHint: string;
  }
  interface Submitted {
    turn: boolean;
    output: string;
    view?: View;
    next: string;
    resumeSessionId: string;
  }
  interface TraceChange {
    field: string;
    before: string;
    after: string;
    note: string;
  }
  interface TraceStep {
    event: string;
    plugin: string;
    file: string;
    subject: string;
    startMs: number;
    durationMs: number;
    verdict: string;
    note: string;
    changes: TraceChange[];
    payloadJson: string;
  }
  interface Trace {
    turn: number;
    startedAt: string;
    steps: TraceStep[];
    droppedSteps: number;
  }

  type InSession = { sessionId: string };
  type Text = { text: string };
  /** Each method's request and response. */
  interface Methods {
    Answer: [{ dialogId: string; answer: Answer }, object];
    Attach: [InSession & { frontend: string; reason: string }, Event];
    Cancel: [InSession, object];
    DeleteSession: [InSession, object];
    Detach: [InSession & { clientId: string; reason: string }, object];
    Docs: [{ path: string }, Text];
    ExportSession: [InSession, Text];
    GetTrace: [InSession & { turn: number }, Trace];
    ListCommands: [InSession, { commands: Command[] }];
    ListPlugins: [InSession, { plugins: Plugin[] }];
    ListSessions: [object, { sessions: SessionInfo[] }];
    ListTools: [InSession, { tools: Tool[]; notices: Notice[] }];
    Logs: [{ plugin: string }, Text];
    ManagePlugin: [{ plugin: string; action: string }, { summary: string }];
    Reload: [object, { notices: Notice[]; failed: boolean }];
    SendUiInput: [InSession & { input: UiInput }, { consumed: boolean }];
    Submit: [InSession & { text: string; delivery: string }, Submitted];
  }
}
