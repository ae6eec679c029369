# Makes a web profile the shell for hyper.

# dsh takes one agent factory, so its own loop goes.
- { id: agent-loop, disabled: true }

# These configure or drive that loop. Left on, they would promise what hyper does not do, such as asking first.
- { id: agent-presets, disabled: true }
- { id: permission, disabled: true }
- { id: command-goal, disabled: true }
- { id: goal-round-driver, disabled: true }
- { id: session-title-llm, disabled: true }
- { id: ui-agent-preset, disabled: true }
- { id: ui-goal, disabled: true }
- { id: ui-model-selection, disabled: true }
- { id: ui-permission, disabled: true }
- { id: ui-plan, disabled: true }
- { id: ui-settings-models, disabled: true }

# Profiles share these folders by default, but neither agent can continue a conversation of the other.
- id: session-persistence-jsonl
  config:
    root: !!js dshHomePath('hyper', 'sessions')
- id: storage-json
  config:
    root: !!js dshHomePath('hyper', 'storages')

- insert:
    - id: dsh-companion-hyper
      name: dsh-companion-hyper-plugin
