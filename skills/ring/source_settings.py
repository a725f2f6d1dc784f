"""Where the ring's scouts read, as pulse.yaml gives it."""

from typing import Annotated

from pydantic import AfterValidator, Field

from ledger.editable import Editable
from ledger.inputs import Name
from skills.services.settings import Address, Variable


def _whole_path(given: str) -> str:
    if not given.startswith(("/", "~/")):
        raise ValueError("a scout may run anywhere, so give the whole path, such as ~/ring/mail.")
    return given


class EntraApp(Editable):
    tenant: Name
    client_id: Name
    secret_from: Variable = "GRAPH_CLIENT_SECRET"
    login_url: Address = "https://login.microsoftonline.com"


class Channel(Editable):
    team: Name
    channel: Name


class GraphSettings(EntraApp):
    url: Address = "https://graph.microsoft.com/v1.0"
    user: Name  # The principal's id. Transcripts need the id, and the rest also takes the sign-in name.
    folders: list[Name] = ["inbox", "sentitems"]
    calendar: bool = True
    chats: bool = False
    channels: list[Channel] = []
    transcripts: bool = False


class AzureDevOpsSettings(Editable):
    url: Address  # https://dev.azure.com/ and the organisation.
    project: Name
    token_from: Variable = "AZURE_DEVOPS_TOKEN"
    item_type: Name = "Task"  # Of the work items that the backlog scribe makes.


class DataverseSettings(EntraApp):
    url: Address  # The environment's, such as https://seller.crm.dynamics.com.
    secret_from: Variable = "DATAVERSE_CLIENT_SECRET"
    # The territory: an opportunity is in it if this column holds one of these ids.
    territory_column: Name = "_ownerid_value"
    territory: list[Name] = []


class GitHubSettings(Editable):
    url: Address = "https://api.github.com"
    organisation: Name
    token_from: Variable = "GITHUB_TOKEN"


class Sources(Editable):
    files: list[Annotated[str, AfterValidator(_whole_path)]] = []  # Folders of .eml, .mbox and .ics files.
    graph: GraphSettings | None = None
    azure_devops: AzureDevOpsSettings | None = None
    dataverse: DataverseSettings | None = None
    github: GitHubSettings | None = None
    history_days: Annotated[int, Field(ge=1, le=240)] = 14  # How far back a first sweep of a service reads.


class Form(Editable):
    """A Dataverse table that a form fills."""

    table: Name  # Its entity set, such as new_requests.
    id_column: Name
    title_column: Name
    text_columns: list[Name] = []


class Intake(Editable):
    """These are read with the credentials in `sources`."""

    mailboxes: list[Name] = []
    channels: list[Channel] = []
    forms: list[Form] = []
    areas: list[Name] = []
