class_name Gumption
extends Object
## The results of an action.
##
## An action that takes several ticks returns one of these each time that it is called.
## [codeblock]
## func rise(delta: float, height: float) -> Gumption.Status:
##     position.y -= 50.0 * delta
##     return Gumption.SUCCESS if position.y <= -height else Gumption.RUNNING
## [/codeblock]

## How an action or a tick has turned out.
enum Status {
	FAILURE,  ## It has ended without doing what it set out to do.
	SUCCESS,  ## It has done what it set out to do.
	RUNNING,  ## It needs another tick.
}

## Short for [code]Gumption.Status.FAILURE[/code].
const FAILURE := Status.FAILURE
## Short for [code]Gumption.Status.SUCCESS[/code].
const SUCCESS := Status.SUCCESS
## Short for [code]Gumption.Status.RUNNING[/code].
const RUNNING := Status.RUNNING
