import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';

export const ROOT = resolve(import.meta.dirname, '../../..');

/** The program, one word a line. Maven sets it to the classes that it has just built. */
const [PROGRAM = '', ...ARGUMENTS] = (process.env.PUMPHOUSE_COMMAND ?? join(ROOT, 'pumphouse')).split('\n');

/** A real Pumphouse process on loopback, with a data folder of its own. */
export class Server {
  url = '';
  private readonly folder = mkdtempSync(join(tmpdir(), 'pumphouse-console-'));
  private readonly words: string[];
  private process?: ChildProcess;

  constructor(command: 'serve' | 'demo', settings?: object) {
    this.words = [command, '--data', join(this.folder, 'data')];
    if (settings) {
      const file = join(this.folder, 'pumphouse.yaml');
      writeFileSync(file, JSON.stringify(settings));
      this.words.push('--config', file);
    }
  }

  /** On any free port the first time, and on the same one after that. */
  async start(): Promise<this> {
    const port = this.url ? new URL(this.url).port : '0';
    const child = spawn(PROGRAM, [...ARGUMENTS, ...this.words, '--port', port, '--pg-port', '0'], {
      cwd: ROOT,
      env: { ...process.env, TMPDIR: this.folder, AWS_EC2_METADATA_DISABLED: 'true' },
    });
    this.process = child;
    let complaints = '';
    child.stderr.on('data', (text) => (complaints += String(text)));
    for await (const line of createInterface(child.stdout)) {
      const url = /http:\/\/[\w.]+:(\d+)/.exec(line);
      if (url) {
        this.url = `http://127.0.0.1:${String(url[1])}`;
        child.stdout.resume();
        return this;
      }
    }
    throw new Error(`The server did not start:\n${complaints}`);
  }

  async kill() {
    if (this.process?.kill('SIGKILL')) await once(this.process, 'exit');
  }

  async remove() {
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  async call<T>(method: string, path: string, body?: string | object, type = 'application/json'): Promise<T> {
    const response = await fetch(`${this.url}/api${path}`, {
      method,
      headers: body === undefined ? {} : { 'Content-Type': type },
      body: typeof body === 'object' ? JSON.stringify(body) : body,
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  async deploy(name: string, sql: string) {
    await this.call('PUT', `/applications/${name}`, { sql });
  }

  /** A string is a record as it stands. */
  async put(stream: string, records: (object | string)[]) {
    const texts = records.map((record) => (typeof record === 'string' ? record : JSON.stringify(record)));
    await this.call('POST', `/streams/${stream}/records`, { records: texts.map((data) => ({ data })) });
  }
}
