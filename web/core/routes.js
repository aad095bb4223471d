// Asking Python, which alone reads prompts, plans and writes layouts, and computes windows.

import { api } from "../../../scripts/api.js";

export class Unreachable extends Error {}

export async function ask(route, fields = {}) {
  const request = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  };
  let answer;
  try {
    answer = await (await api.fetchApi(`/motion_guidance/${route}`, request)).json();
  } catch {
    throw new Unreachable("ComfyUI does not answer. Check its console, or restart it.");
  }
  if (answer.error) throw new Error(answer.error);
  return answer;
}
