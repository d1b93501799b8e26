/** The gRPC status codes that the page tells apart. */
export const Code = { CANCELLED: 1, INVALID_ARGUMENT: 3, NOT_FOUND: 5, DISCONNECTED: -1 };

const MAX_FRAME_BYTES = 16 << 20;
const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

class CallError extends Error {
  /**
   * @param {number} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} codes
 */
export function hasCode(error, ...codes) {
  return error instanceof CallError && codes.includes(error.code);
}

/** @param {unknown} error */
export function errorText(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The control API, over one WebSocket that reconnects by itself. Calls fail with DISCONNECTED
 * while it is down, and are never repeated.
 */
class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<number, {message: (message: never) => void, end: (error?: CallError) => void}>} */
  #calls = new Map();
  #lastId = 0;
  #retryMs = FIRST_RETRY_MS;

  /** @param {(online: boolean) => void} onChange */
  open(onChange) {
    const socket = new WebSocket(`ws://${location.host}${location.pathname}socket`);
    this.#socket = socket;
    socket.onopen = () => {
      this.#retryMs = FIRST_RETRY_MS;
      onChange(true);
    };
    socket.onmessage = ({ data }) => {
      const { id, message, code, error } = JSON.parse(data);
      if (message) this.#calls.get(id)?.message(/** @type {never} */ (message));
      else this.#end(id, code ? new CallError(code, error) : undefined);
    };
    socket.onclose = () => {
      const error = new CallError(Code.DISCONNECTED, "The connection to taud was lost.");
      for (const id of [...this.#calls.keys()]) this.#end(id, error);
      onChange(false);
      setTimeout(() => this.open(onChange), this.#retryMs);
      this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    };
  }

  /**
   * @template {keyof api.Methods} Name
   * @param {Name} method
   * @param {api.Methods[Name][0]} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<api.Methods[Name][1]>}
   */
  call(method, request, signal) {
    return new Promise((resolve, reject) => {
      this.stream(method, request, resolve, signal).catch(reject);
    });
  }

  /**
   * @template {keyof api.Methods} Name
   * @param {Name} method
   * @param {api.Methods[Name][0]} request
   * @param {(message: api.Methods[Name][1]) => void} message
   * @param {AbortSignal} [signal]
   * @returns {Promise<void>} Settles when the call has ended.
   */
  async stream(method, request, message, signal) {
    const socket = this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) {
      throw new CallError(Code.DISCONNECTED, "There is no connection to taud.");
    }
    const id = ++this.#lastId;
    const frame = JSON.stringify({ id, method, request });
    if (new Blob([frame]).size > MAX_FRAME_BYTES) {
      throw new CallError(Code.INVALID_ARGUMENT, "This is over 16 MiB. Put it in a file instead.");
    }
    socket.send(frame);
    signal?.addEventListener("abort", () => {
      if (!this.#calls.has(id)) return;
      socket.send(JSON.stringify({ id, cancel: true }));
      this.#end(id, new CallError(Code.CANCELLED, "Cancelled."));
    });
    return new Promise((resolve, reject) => {
      this.#calls.set(id, { message, end: (error) => (error ? reject(error) : resolve()) });
    });
  }

  /**
   * @param {number} id
   * @param {CallError} [error]
   */
  #end(id, error) {
    this.#calls.get(id)?.end(error);
    this.#calls.delete(id);
  }
}

export const control = new Connection();
