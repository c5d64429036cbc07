// Invented news with a known alignment. A headline reorders three of the source's words and replaces each by another.
import { seededRandom, shuffled } from "../../src/stats/random.ts";

const ANIMALS = { dog: "hound", cat: "feline", horse: "steed", pig: "swine", crow: "raven", frog: "toad" };
const DEEDS = { ran: "sprints", slept: "naps", ate: "dines", sang: "croons", hid: "lurks", fell: "tumbles" };
const PLACES = { river: "stream", hill: "mound", town: "village", wood: "forest", sea: "ocean", field: "meadow" };
const FILLERS = ["today", "again", "quietly", "alone", "reportedly", "perhaps", "later", "there"];

export function syntheticRecords(count, seed) {
  const random = seededRandom(seed);
  const draw = (table) => shuffled(Object.entries(table), random)[0];
  return Array.from({ length: count }, () => {
    const [animal, deed, place] = [ANIMALS, DEEDS, PLACES].map(draw);
    const words = ["the", animal[0], deed[0], "near", place[0]];
    for (const filler of shuffled(FILLERS, random).slice(0, 1 + Math.floor(2 * random()))) {
      words.splice(Math.floor(random() * (words.length + 1)), 0, filler);
    }
    const headline = [place, animal, deed];
    return {
      source: words.join(" "),
      reference: headline.map(([, written]) => written).join(" "),
      alignment: headline.map(([read], j) => [words.indexOf(read), j]),
    };
  });
}
