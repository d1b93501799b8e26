package api

// Protocol 1's names for the enum values. They have protocol 2's numbers, since those go with the
// package that this SDK serves: a StatusWidget with no state is neutral.
const (
	StackWidget_VERTICAL   = StackWidget_DIRECTION_VERTICAL
	StackWidget_HORIZONTAL = StackWidget_DIRECTION_HORIZONTAL

	StatusWidget_NEUTRAL = StatusWidget_STATE_NEUTRAL
	StatusWidget_RUNNING = StatusWidget_STATE_RUNNING
	StatusWidget_SUCCESS = StatusWidget_STATE_SUCCESS
	StatusWidget_FAILED  = StatusWidget_STATE_FAILED
)
