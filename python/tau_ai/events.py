"""Another name for tau_agent.provider_events."""

from tau_agent.provider_events import *
