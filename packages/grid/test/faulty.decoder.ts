export const reverse = (bytes) => bytes.reverse();
export const crash = () => process.kill(process.pid, 'SIGKILL');
export function refuse() {
  throw new Error('a code is out of range');
}
export function hang() {
  for (;;);
}
