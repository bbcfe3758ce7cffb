import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const QUIET = 'version = 1\ntitle = "Quiet"\nn = 101\nlength = 0.5\npace = 5\n[start]\nkind = "rest"\n';

/** Returns the condition's first true value. */
export async function until(condition, seconds = 60) {
  for (const end = Date.now() + 1000 * seconds; Date.now() < end; await sleep(50)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`never got there: ${condition}`);
}

/** Starts it with no display and a scratch home, on a tissue in which nothing happens by itself. */
export async function serve(...flags) {
  const home = mkdtempSync(join(tmpdir(), "rotor-browser-"));
  writeFileSync(join(home, "quiet.toml"), QUIET);
  const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, TMPDIR: home, DISPLAY: undefined };
  const child = spawn(process.env.ROTOR, ["serve", join(home, "quiet.toml"), ...flags], { env });
  const rotor = { home, out: "", err: "" };
  const exit = once(child, "exit");
  child.stdout.on("data", (text) => (rotor.out += text));
  child.stderr.on("data", (text) => (rotor.err += text));
  await until(() => child.exitCode !== null || (/Audience: .*\n/.test(rotor.out) && rotor.err.includes("ssh -L")));
  if (child.exitCode !== null) throw new Error(rotor.err);
  [rotor.presenter, rotor.audience] = rotor.out.match(/http:\S+/g);
  rotor.stop = async () => {
    child.kill("SIGINT");
    const [status] = await exit;
    rmSync(home, { recursive: true });
    return status;
  };
  return rotor;
}
