import { CompanionError } from '../../shared/errors.ts'

export interface Sharing<Event> {
  signal: AbortSignal
  emit: (event: Event) => void
}

interface Flight<Result, Event> {
  result: Promise<Result>
  controller: AbortController
  past: Event[]
  callers: Set<Sharing<Event>>
}

/** Runs identical requests once. The work is cancelled only when its last caller has left. */
export class InFlight<Result, Event = never> {
  readonly #flights = new Map<string, Flight<Result, Event>>()

  async join(
    key: string,
    { signal, emit }: { signal: AbortSignal; emit?: (event: Event) => void },
    work: (shared: Sharing<Event>) => Promise<Result>,
  ): Promise<Result> {
    signal.throwIfAborted()
    const flight = this.#flights.get(key) ?? this.#start(key, work)
    const caller: Sharing<Event> = { signal, emit: emit ?? (() => {}) }
    for (const event of flight.past) caller.emit(event)
    flight.callers.add(caller)

    const { promise: left, reject } = Promise.withResolvers<never>()
    const leave = (): void => {
      flight.callers.delete(caller)
      if (flight.callers.size === 0) {
        this.#forget(key, flight)
        flight.controller.abort()
      }
      reject(new CompanionError('cancelled', 'Cancelled.'))
    }
    signal.addEventListener('abort', leave)
    try {
      return await Promise.race([flight.result, left])
    } finally {
      signal.removeEventListener('abort', leave)
    }
  }

  #start(key: string, work: (shared: Sharing<Event>) => Promise<Result>): Flight<Result, Event> {
    const controller = new AbortController()
    const past: Event[] = []
    const callers = new Set<Sharing<Event>>()
    const emit = (event: Event): void => {
      past.push(event)
      for (const caller of callers) caller.emit(event)
    }
    const result = work({ signal: controller.signal, emit }).finally(() => this.#forget(key, flight))
    const flight: Flight<Result, Event> = { result, controller, past, callers }
    this.#flights.set(key, flight)
    return flight
  }

  #forget(key: string, flight: Flight<Result, Event>): void {
    if (this.#flights.get(key) === flight) this.#flights.delete(key)
  }
}
