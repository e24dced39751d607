"""Checks for `refdesk doctor`. Each really uses the thing, and says how to mend it."""

from refdesk.common.errors import RefdeskError
from refdesk.common.golang import DocRequest
from refdesk.common.health import Health
from refdesk.common.settings import Settings
from refdesk.godoc.review.gemini import Gemini, ModelFailure
from refdesk.godoc.service import open_go_service


async def check_go(settings: Settings) -> Health:
    """Looks up a symbol, which builds the indexer if this is its first use."""
    async with open_go_service(settings, project_dir=None) as service:
        if (health := await service.health()).status != "ok":
            return health
        try:
            doc = await service.document(DocRequest(package_path="errors", symbol_name="New"))
        except RefdeskError as error:
            return Health(status="down", detail=error.message)
    return Health(status="ok", detail=doc.version)


async def check_gemini(settings: Settings) -> Health:
    """Makes one tiny request, which proves the key and the model's name."""
    gemini = Gemini(settings)
    if not gemini.is_configured:
        detail = "Reviews use the compiler and analyzers only. Set GEMINI_API_KEY to add Gemini."
        return Health(status="unset", detail=detail)
    try:
        await gemini.generate(gemini.default_model, "Answer true.", "Ready?", {"type": "boolean"})
    except ModelFailure as failure:
        return Health(status="down", detail=f"{failure}.")
    finally:
        await gemini.close()
    return Health(status="ok", detail=gemini.default_model)
