from unittest.mock import Mock

from agent.transport.controls import Controls


def test_closing_takes_back_every_method_so_that_the_room_can_be_freed():
    room, methods = Mock(), {}
    room.local_participant.register_rpc_method = methods.__setitem__
    room.local_participant.unregister_rpc_method = methods.pop
    controls = Controls(room, Mock(), Mock())
    assert "roomtone.interrupt" in methods

    controls.close()

    assert not methods
