// Steps go to the server one at a time and in order, and stay here until it says that they are on the disk.

const RETRY_MS = 1000;
const RESTARTED = "The desk was restarted, and this page's link no longer works. Open the new link from the terminal.";
const SILENT = "The desk is not answering. Is quizprop mark still running?";

export class Queue {
  steps = [];
  trouble = ""; // why the first step is not getting through; it is tried again
  refusal = ""; // why the first step was refused; nothing moves until the marker has seen that
  expired = false;
  #seen = { place: JSON.parse(sessionStorage.getItem("place")) ?? {} };
  #sending = false;

  constructor(onReply, onChange) {
    Object.assign(this, { onReply, onChange });
  }

  get typed() {
    return this.steps.filter((step) => step.key !== "look");
  }

  add(key, text = "") {
    this.steps.push({ id: crypto.randomUUID(), key, text });
    this.onChange();
    this.#send();
  }

  // The steps behind a refused one were meant for other parts than they would now reach.
  dropRefused() {
    const dropped = this.steps.splice(0);
    this.refusal = "";
    this.onChange();
    return dropped;
  }

  async #send() {
    if (this.#sending) return;
    this.#sending = true;
    while (this.steps.length && !this.refusal && !this.expired) {
      this.trouble = await this.#deliver(this.steps[0]);
      this.onChange();
      if (this.trouble) await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
    this.#sending = false;
  }

  async #deliver(step) {
    let reply;
    try {
      const body = JSON.stringify({ ...step, ...this.#seen });
      const response = await fetch(`/step${location.search}`, { method: "POST", body });
      this.expired = response.status === 403;
      if (this.expired) return RESTARTED;
      if (response.status === 503) return `Cannot save: ${await response.text()}`;
      if (!response.ok) reply = { refusal: `The desk failed on this step (error ${response.status}).` };
      else if (response.status !== 204) reply = await response.json();
    } catch {
      return SILENT;
    }
    this.refusal = reply?.refusal ?? "";
    if (!this.refusal) this.steps.shift();
    if (reply?.html) {
      const { place, key_digest, version } = reply;
      this.#seen = { place, key_digest, version };
      sessionStorage.setItem("place", JSON.stringify(place));
      this.onReply(reply);
    }
    return "";
  }
}
