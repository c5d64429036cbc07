// Rounded figures, as the terminal and the page both print them. One that rounds to zero has no sign.

export function toDecimals(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
}

export function toSignedDecimals(value: number, decimals: number): string {
  return toDecimals(value, decimals).replace(/^(?=[0.]*[1-9])/, "+");
}

export function duration(seconds: number): string {
  if (seconds < 100) return `${5 * Math.ceil(seconds / 5)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
