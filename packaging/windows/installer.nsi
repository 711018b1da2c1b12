; Trilight's installer, for one user and with no elevation. scripts/package-windows defines
; VERSION, IDENTIFIER, ICON, COMPRESSOR, FILES (the folder to install) and OUTPUT.

Target amd64-unicode
SetCompressor /SOLID ${COMPRESSOR}
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off

!include LogicLib.nsh
!include MUI2.nsh
!include stand-ins.nsh
!include user-path.nsh

!define WINDOWS_KEY "Software\Microsoft\Windows\CurrentVersion"
!define UNINSTALL_KEY "${WINDOWS_KEY}\Uninstall\Trilight"
!define NOTIFIER_KEY "Software\Classes\AppUserModelId\${IDENTIFIER}"
!define WEBVIEW2_KEY "Microsoft\EdgeUpdate\Clients\{F3017226-FE2A-4295-8BDF-00C3A9A7E4C5}"
!define WEBVIEW2_PAGE "https://developer.microsoft.com/microsoft-edge/webview2/"

Name Trilight
OutFile "${OUTPUT}"
BrandingText "Trilight ${VERSION}"
; Not $LOCALAPPDATA\Trilight, which holds the user's history and settings.
InstallDir "$LOCALAPPDATA\Programs\Trilight"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${NSISDIR}/Contrib/Graphics/Wizard/nsis3-grey.bmp"
!define MUI_FINISHPAGE_TEXT "$(Installed)"
!define MUI_FINISHPAGE_RUN "$INSTDIR\trilight-desktop.exe"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include messages.nsh

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Trilight
VIAddVersionKey /LANG=0 FileDescription "Trilight installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "The Trilight contributors"

; A running program cannot be replaced. It is not ended from here: a client may be using `trilight wrap`.
!macro WaitUntilClosed program
  ${DoWhile} ${FileExists} "$INSTDIR\${program}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${program}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillRunning)" /SD IDCANCEL IDRETRY`
      SetErrorLevel 2
      Abort
    ${EndIf}
  ${Loop}
!macroend

Function OfferWebView2
  ReadRegStr $0 HKLM "Software\WOW6432Node\${WEBVIEW2_KEY}" pv
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    ReadRegStr $0 HKCU "Software\${WEBVIEW2_KEY}" pv
  ${EndIf}
  ${If} $0 == ""
  ${OrIf} $0 == "0.0.0.0"
    ${If} ${Cmd} `MessageBox MB_YESNO|MB_ICONEXCLAMATION "$(NoWebView2)" /SD IDNO IDYES`
      ExecShell open "${WEBVIEW2_PAGE}"
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  !insertmacro WaitUntilClosed trilight-desktop.exe
  !insertmacro WaitUntilClosed trilight.exe
  SetOutPath "$INSTDIR"
  File "${FILES}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut /NoWorkingDir "$SMPROGRAMS\Trilight.lnk" "$INSTDIR\trilight-desktop.exe"
  !insertmacro AddToUserPath "$INSTDIR"

  ; Windows drops the notifications of a program whose identifier it does not know.
  WriteRegStr HKCU "${NOTIFIER_KEY}" DisplayName Trilight
  WriteRegStr HKCU "${NOTIFIER_KEY}" IconUri "$INSTDIR\trilight.png"

  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayName Trilight
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" DisplayIcon "$INSTDIR\trilight-desktop.exe"
  WriteRegStr HKCU "${UNINSTALL_KEY}" Publisher "The Trilight contributors"
  WriteRegStr HKCU "${UNINSTALL_KEY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${UNINSTALL_KEY}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoModify 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" NoRepair 1
  Call OfferWebView2
SectionEnd

Section Uninstall
  !insertmacro ListServersWithStandIns
  ${If} $0 != ""
  ${AndIfNot} ${Cmd} `MessageBox MB_OKCANCEL|MB_ICONINFORMATION "$(StandInsStay)" /SD IDOK IDOK`
    Abort
  ${EndIf}
  !insertmacro WaitUntilClosed trilight-desktop.exe
  !insertmacro WaitUntilClosed trilight.exe
  ; By name, since the user may have chosen a folder that holds other files.
  Delete "$INSTDIR\trilight.exe"
  Delete "$INSTDIR\trilight-desktop.exe"
  Delete "$INSTDIR\WebView2Loader.dll"
  Delete "$INSTDIR\trilight.png"
  Delete "$INSTDIR\trilight-licenses.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Trilight.lnk"

  ClearErrors
  ReadRegDWORD $0 HKCU "${UNINSTALL_KEY}" AddedToPath
  ${IfNot} ${Errors}
    !insertmacro RemoveFromUserPath "$INSTDIR"
  ${EndIf}
  ; The app writes these two for "Start at login".
  DeleteRegValue HKCU "${WINDOWS_KEY}\Run" Trilight
  DeleteRegValue HKCU "${WINDOWS_KEY}\Explorer\StartupApproved\Run" Trilight
  ; Release 0.1.0 wrote this one when it ran elevated. Only an elevated uninstaller can remove it.
  SetRegView 64
  DeleteRegValue HKLM "${WINDOWS_KEY}\Run" Trilight
  DeleteRegKey HKCU "${NOTIFIER_KEY}"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
