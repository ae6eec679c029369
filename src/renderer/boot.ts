// Small, so that signing in and fetching the settings take place while the rest of the code loads.
import './styles/index.css'
import { call } from './host/index.ts'

const settings = call('settings.get', {})
// The window deals with a failure once its code has come.
settings.catch(() => {})
void import('./main.tsx').then(({ start }) => start(settings))
