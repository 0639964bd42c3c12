const LONG_NUMBER = /\d[\d.]{15}/;
const STRING_OR_LONG_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.]{15,}(?:[eE][+-]?\d+)?/g;

/** Parses JSON, but gives as text each number that a double would round, such as a large BIGINT. */
export function parseExactly(json: string): unknown {
  return JSON.parse(LONG_NUMBER.test(json) ? json.replace(STRING_OR_LONG_NUMBER, quoteIfRounded) : json);
}

function quoteIfRounded(token: string): string {
  return token.startsWith('"') || String(Number(token)) === token ? token : `"${token}"`;
}
