import './styles/index.css'
// First, so that a browser signs in while the libraries start.
import './host/environment.ts'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App, prepareApp } from './app/app.tsx'
import { followCommands } from './app/commands.ts'
import { startTranslation } from './app/language.ts'
import { followService } from './data/events.ts'
import { queryClient } from './data/queries.ts'
import { loadTheRest } from './ui/on-demand.tsx'

function draw(): void {
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <App />
      </QueryClientProvider>
    </StrictMode>,
  )
  loadTheRest()
}

// A failure is met again while drawing, and shown there.
prepareApp().then(draw, draw)
startTranslation()
followService()
followCommands()
