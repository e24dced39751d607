"""The godoc service over HTTP."""

from fastapi import FastAPI

from refdesk.apis.app import create_language_app
from refdesk.common.settings import Settings
from refdesk.godoc.service import open_go_service


def create_app(settings: Settings) -> FastAPI:
    return create_language_app(open_go_service(settings, project_dir=None))
