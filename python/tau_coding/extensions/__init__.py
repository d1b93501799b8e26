"""Everything that an extension, or a test of one, imports."""

from tau_coding.extensions.api import *
from tau_coding.extensions.discovery import *
from tau_coding.extensions.loader import *
from tau_coding.extensions.runtime import *
