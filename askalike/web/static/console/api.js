export class Locked extends Error {}

export async function call(name, body = {}) {
  const headers = { Authorization: `Bearer ${(sessionStorage.token ?? "").replace(/[^ -~]/g, "")}` };
  let response;
  try {
    response = await fetch(`/console/api/${name}`, { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server cannot be reached. Try again.");
  }
  if (response.status === 401) throw new Locked("The token is wrong. Reload to enter another.");
  if (response.status === 413) throw new Error("That is too long. Send less at a time.");
  const result = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(result.error ?? `The server answered ${response.status}. Try again.`);
  return result;
}

export const reload = () => dispatchEvent(new Event("hashchange"));
