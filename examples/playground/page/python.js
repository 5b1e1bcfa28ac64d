// A worker that answers one request at a time. Python cannot be interrupted from a static page, so
// a worker that takes too long is ended, and the next request starts another.

const SLOW = 5000;
const TOO_SLOW = 60_000;

/** `details` is a diagnostic, or just a message. */
export class Failure extends Error {
  constructor(details) {
    super(details.message);
    this.details = details;
  }
}

export class Python {
  #job;
  #report;
  #worker = null;
  #waiting = null;
  #last = Promise.resolve();
  /** It goes up whenever Python's memory is lost. */
  life = 0;

  /** `report` is told `{loaded}` bytes while Python loads, `{slow: true}`, or `{}` when at rest. */
  constructor(job, report) {
    this.#job = job;
    this.#report = report;
  }

  /** Resolves to `undefined`, with nothing asked, if it is no longer `wanted` when its turn comes. */
  ask(request, wanted = () => true) {
    const answer = this.#last.then(async () => {
      if (wanted() && !this.#worker) await this.#start();
      return wanted() ? this.#send(request) : undefined;
    });
    this.#last = answer.catch(() => {});
    return answer;
  }

  stop(message) {
    this.#worker?.terminate();
    this.#worker = null;
    this.life++;
    this.#waiting?.reject(new Failure({ message }));
  }

  #start() {
    const worker = (this.#worker = new Worker("worker.js", { type: "module", name: this.#job }));
    worker.onerror = () => this.stop("Python could not be started. Check the connection.");
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      if (data.fatal) this.stop(data.fatal);
      else if (!data.loaded) this.#waiting.resolve(data.reply);
      else if (this.#waiting?.isLoading) this.#report(data);
    };
    this.#report({ loaded: 0 });
    return this.#wait({ isLoading: true });
  }

  async #send(request) {
    const timers = [
      setTimeout(() => this.#report({ slow: true }), SLOW),
      setTimeout(() => this.stop(`Stopped after ${TOO_SLOW / 1000} seconds.`), TOO_SLOW),
    ];
    this.#worker.postMessage(JSON.stringify(request));
    const { value, error } = JSON.parse(
      await this.#wait().finally(() => timers.forEach(clearTimeout)),
    );
    if (error) throw new Failure(error);
    return value;
  }

  #wait(more) {
    return new Promise((resolve, reject) => (this.#waiting = { resolve, reject, ...more })).finally(
      () => {
        this.#waiting = null;
        this.#report({});
      },
    );
  }
}
