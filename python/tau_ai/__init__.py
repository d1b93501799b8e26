"""The Python Tau's provider layer. Only its events are here: taud calls the models itself."""

from tau_ai.events import *
