from questionnaire.models.answers import Block, Guess, StepRecord
from questionnaire.models.people import AuditEntry, Membership, PasswordLink, Role
from questionnaire.models.reaching import RoomCheck, Tunnel
from questionnaire.models.seats import Draw, Heartbeat, Participant, Seat, Tombstone
from questionnaire.models.studies import ConsentText, Material, Picture, Study

__all__ = [
    "AuditEntry",
    "Block",
    "ConsentText",
    "Draw",
    "Guess",
    "Heartbeat",
    "Material",
    "Membership",
    "Participant",
    "PasswordLink",
    "Picture",
    "Role",
    "RoomCheck",
    "Seat",
    "StepRecord",
    "Study",
    "Tombstone",
    "Tunnel",
]
