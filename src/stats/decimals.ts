// Rounded figures, as the terminal and the page both print them. One that rounds to zero has no sign.

export function toDecimals(value: number, decimals: number): string {
  return value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
}

export function toSignedDecimals(value: number, decimals: number): string {
  return toDecimals(value, decimals).replace(/^(?=[0.]*[1-9])/, "+");
}
