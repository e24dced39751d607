// Runs before the page's own scripts, so that we can tell what they are still waiting for.

// Keeps the delays of the timers that may yet add content.
(() => {
  // A callback that has run this often, and is set again, is a clock or a poll.
  const REPEATING_FROM = 3;
  const { setTimeout: set, clearTimeout: clear } = window;
  const pending = (window[Symbol.for("refdesk.timers")] = new Map());
  const runs = new Map();

  window.setTimeout = (callback, delay, ...rest) => {
    const source = typeof callback === "function" && Function.prototype.toString.call(callback);
    if (!source || runs.get(source) >= REPEATING_FROM) {
      return set(callback, delay, ...rest);
    }
    const id = set(() => {
      pending.delete(id);
      runs.set(source, (runs.get(source) ?? 0) + 1);
      callback.apply(window, rest);
    }, delay);
    pending.set(id, Number(delay) || 0);
    return id;
  };
  window.clearTimeout = (id) => {
    pending.delete(id);
    clear(id);
  };
})();

// Chromium takes a request for unfinished until its body is read, which a page may never do.
(() => {
  const { fetch: send } = window;
  window.fetch = (...given) =>
    send(...given).then((response) => {
      response.clone().body?.pipeTo(new WritableStream()).catch(() => {});
      return response;
    });
})();
