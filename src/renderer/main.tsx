import './styles/index.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app/app.tsx'
import { followCommands } from './app/commands.ts'
import { startTranslation } from './app/language.ts'
import { followService } from './data/events.ts'
import { queryClient } from './data/queries.ts'

startTranslation()
followService()
followCommands()

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
)
