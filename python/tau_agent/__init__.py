"""Messages, tools and events, under the names that the Python Tau gives them."""

from tau_agent.events import *
from tau_agent.messages import *
from tau_agent.session import *
from tau_agent.tools import *
from tau_agent.types import *
