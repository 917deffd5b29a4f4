// One rater's work on one batch: in the browser as it goes, and in a file to send.
class Work {
  static KIND = "bundong ratings";

  constructor(batch, onCannotSave) {
    this.batch = batch;
    this.key = `bundong:${batch.code}:${batch.rater}`;
    this.onCannotSave = onCannotSave;
    this.state = { background: batch.background, cells: {}, play: 0, begun: false };
    this.restore();
    this.keep();
  }

  restore() {
    try {
      this.state = JSON.parse(localStorage.getItem(this.key)) ?? this.state;
    } catch {
      this.onCannotSave(true);
    }
  }

  keep() {
    try {
      localStorage.setItem(this.key, JSON.stringify(this.state));
      this.isKept = true;
    } catch {
      this.isKept = false;
    }
    this.onCannotSave(!this.isKept);
  }

  erase() {
    this.state = { background: "", cells: {}, play: 0, begun: false };
    this.keep();
  }

  // A follow-up's cell starts with the score and quotes that are on file.
  cell(play, asked) {
    const blank = { score: asked.score ?? null, quotes: asked.quotes ?? [], rationale: "", changed: 0 };
    return this.state.cells[JSON.stringify([play.id, asked.criterion])] ?? blank;
  }

  change(play, asked, changes) {
    const cell = { ...this.cell(play, asked), changed: Date.now(), ...changes };
    this.state.cells[JSON.stringify([play.id, asked.criterion])] = cell;
    this.hasUnsent = true;
    this.keep();
  }

  asFile() {
    const { code, rater, rubric, edition, plays } = this.batch;
    const ratings = plays.flatMap(play =>
      play.asked.map(asked => ({ script_id: play.id, criterion: asked.criterion, round: asked.round, ...this.cell(play, asked) })));
    const texts = Object.fromEntries(plays.map(play => [play.id, play.hash]));
    const { background } = this.state;
    this.hasUnsent = false;
    return JSON.stringify({ format: 1, kind: Work.KIND, batch: code, rater, rubric, edition, background, texts, ratings }, null, 1);
  }

  // The name of what is wrong with a saved file, or null. Where both have a cell, the later one stands.
  load(text) {
    let file;
    try {
      file = JSON.parse(text);
    } catch {
      return "not_ours";
    }
    if (file?.kind !== Work.KIND || !Array.isArray(file.ratings)) return "not_ours";
    if (file.rater !== this.batch.rater) return "other_rater";
    if (file.edition !== this.batch.edition) return "other_rubric";
    if (file.batch !== this.batch.code) return "other_batch";
    for (const { script_id, criterion, score, quotes, rationale, changed } of file.ratings) {
      const play = this.batch.plays.find(play => play.id === script_id);
      const asked = play?.asked.find(asked => asked.criterion === criterion);
      if (asked && Array.isArray(quotes) && changed > this.cell(play, asked).changed) {
        this.change(play, asked, { score, quotes, rationale: String(rationale ?? ""), changed });
      }
    }
    this.state.background ||= String(file.background ?? "");
    this.keep();
    return null;
  }
}
