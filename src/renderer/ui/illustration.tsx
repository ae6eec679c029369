import type { ReactNode } from 'react'

/** A picture, and the page that is read from it. */
export function Illustration(): ReactNode {
  return (
    <svg className="illustration" viewBox="0 0 148 104" aria-hidden>
      <g transform="rotate(-8 46 54)">
        <rect className="sheet" x="10" y="20" width="76" height="64" rx="10" />
        <circle className="ink" cx="31" cy="40" r="6" />
        <path className="wash" d="M17 70l17-15 11 9 14-17 20 22v3a5 5 0 0 1-5 5H22a5 5 0 0 1-5-5z" />
      </g>
      <g transform="rotate(6 106 54)">
        <rect className="sheet" x="76" y="16" width="60" height="74" rx="10" />
        <rect className="ink" x="87" y="31" width="24" height="5" rx="2.5" />
        {[38, 32, 38, 20].map((width, line) => (
          <rect key={line} className="wash" x="87" y={44 + line * 9} width={width} height="4" rx="2" />
        ))}
      </g>
    </svg>
  )
}
