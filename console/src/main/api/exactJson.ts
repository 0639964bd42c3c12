/** A string, a bracket, or a number that is not a short integer. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|-?\d+[.eE][\d.eE+-]*|-?\d{16,}/g;

/**
 * Parses JSON that holds rows, whose values lie within `valueDepth` lists and objects. A value is given as its text if
 * parsing could change how it reads: a large BIGINT, a DECIMAL such as 12.50, and any list or object.
 */
export function parseExactly(json: string, valueDepth: number): unknown {
  let quoted = '';
  let copied = 0;
  const quote = (start: number, end: number) => {
    quoted += json.slice(copied, start) + JSON.stringify(json.slice(start, end));
    copied = end;
  };

  let depth = 0;
  let opened = 0;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '[' || token === '{') {
      if (depth++ === valueDepth) opened = index;
    } else if (token === ']' || token === '}') {
      if (--depth === valueDepth) quote(opened, index + 1);
    } else if (depth === valueDepth && !token.startsWith('"') && String(Number(token)) !== token) {
      quote(index, index + token.length);
    }
  }
  return JSON.parse(quoted + json.slice(copied));
}
